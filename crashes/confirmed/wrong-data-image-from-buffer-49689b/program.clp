clfuzz 1
b1 = buffer size=516 data=1
s1 = sub_buffer b1 origin=512 size=4
i1 = image size=1
image_from_buffer i1 s1
read_image i1
