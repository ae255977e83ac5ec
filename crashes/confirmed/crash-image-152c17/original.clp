clfuzz 1
d1 = partition
x1 = context partition=d1
i2 = image size=104 data=161
read_image i2
