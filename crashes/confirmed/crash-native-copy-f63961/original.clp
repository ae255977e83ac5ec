clfuzz 1
b1 = buffer size=129 data=1
b2 = buffer size=129 data=2
s1 = sub_buffer b1 origin=128 size=1
native_copy b1 b2 size=1
read b2
