clfuzz 1
repeat 3000
  b1 = buffer size=2 data=1
  s1 = sub_buffer b1 origin=0 size=2
  thread
    m1 = map s1 offset=1 size=1
    unmap m1
  thread
    m2 = map s1 offset=1 size=1
end
