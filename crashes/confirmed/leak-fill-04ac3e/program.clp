clfuzz 1
repeat 200 leaks=yes
  c1 = command_buffer
  k1 = kernel add
  b1 = buffer size=4
  set_args k1 b1,0
  launch k1 queue=c1
end
