clfuzz 1
k1 = kernel add
b1 = buffer size=4
set_args k1 b1,0
w1 = usm size=1
usm_declare k1 w1
launch k1
