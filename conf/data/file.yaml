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
