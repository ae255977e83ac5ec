clfuzz 1
b1 = buffer size=4
i1 = image size=1 type=IMAGE1D_BUFFER buffer=b1
b2 = buffer size=4
image_to_buffer i1 b2
