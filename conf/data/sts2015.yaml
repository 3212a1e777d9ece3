name: sts2015
