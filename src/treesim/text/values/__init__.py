"""Numbers, money, units, dates, times and codes, which compare by value or exactly."""
