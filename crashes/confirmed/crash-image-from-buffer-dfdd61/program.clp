clfuzz 1
b1 = buffer size=4
s1 = sub_buffer b1 origin=0 size=4
i1 = image size=1
image_from_buffer i1 s1
