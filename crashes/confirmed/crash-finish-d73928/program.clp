clfuzz 1
repeat 100
  k1 = kernel add
  b1 = buffer size=4
  set_args k1 b1,0
  launch k1
  thread
    finish
  thread
    finish
end
