clfuzz 1
k1 = kernel recipe="value packed aligned(4) struct{double,char}: loop 0; share 0; change 0"
