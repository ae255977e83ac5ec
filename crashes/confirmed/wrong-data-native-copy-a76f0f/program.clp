clfuzz 1
b1 = buffer size=1
b2 = buffer size=1 data=1
native_copy b2 b1 size=1
read b1
