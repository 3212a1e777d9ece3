name: stsb
