name: file
train: null
val: null  # without it, validation is out-of-fold
test: null
low: 0  # the labels' scale
high: 5
columns: null  # [FIRST,SECOND,LABEL], by name or position; found by itself when obvious
domain_column: null  # folds hold out whole values of this column
languages: [en, en]  # of the first and second text
order_sides: false  # true if some rows have their two languages the other way round
# These four are found by themselves where the file leaves no doubt.
sheet: null  # of a workbook, by name or number
delimiter: null  # one character, or tab, comma or semicolon
encoding: null
header_row: null  # the header's line, or 0 if there is none
