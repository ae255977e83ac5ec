clfuzz 1
c1 = command_buffer flags=SIMULTANEOUS_USE_KHR
b1 = buffer size=1447 data=174
i1 = image size=2 type=IMAGE1D_BUFFER order=A channel=SNORM_INT8 buffer=b1
b2 = buffer size=256 data=231
image_to_buffer i1 b2 region=1
