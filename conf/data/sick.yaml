name: sick
