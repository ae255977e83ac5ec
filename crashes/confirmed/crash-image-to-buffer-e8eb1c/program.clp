clfuzz 1
d1 = partition
x1 = context partition=d1
i1 = image size=1
m1 = map_image i1
