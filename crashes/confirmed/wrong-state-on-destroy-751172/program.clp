clfuzz 1
c1 = command_buffer
b1 = buffer size=1
fill b1 pattern=0x01 size=1 queue=c1
finalize c1
enqueue c1
on_destroy b1
