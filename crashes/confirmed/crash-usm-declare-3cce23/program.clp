clfuzz 1
k1 = kernel add_through
w1 = usm size=1
usm_declare k1 w1
