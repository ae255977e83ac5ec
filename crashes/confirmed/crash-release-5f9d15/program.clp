clfuzz 1
d1 = partition
x1 = context partition=d1
release x1
release d1
