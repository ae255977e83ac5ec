clfuzz 1
repeat 300
  c1 = command_buffer flags=SIMULTANEOUS_USE_KHR|MUTABLE_KHR
  k1 = kernel add
  b1 = buffer size=4
  set_args k1 b1,0
  launch k1 queue=c1 event=e1
  finalize c1
  enqueue c1
  update e1 size=1
end
