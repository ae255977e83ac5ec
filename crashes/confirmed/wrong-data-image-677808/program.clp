clfuzz 1
b1 = buffer size=4 data=1
s1 = sub_buffer b1 origin=0 size=4
i1 = image size=1 type=IMAGE1D_BUFFER buffer=s1
read_image i1
