name: sts2016
