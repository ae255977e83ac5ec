clfuzz 1
b1 = buffer size=4
i1 = image size=1 type=IMAGE1D_BUFFER buffer=b1
c1 = command_buffer
b2 = buffer size=4
image_from_buffer i1 b2 queue=c1
