clfuzz 1
repeat 100
  b1 = buffer size=2
  thread
    m1 = map b1 offset=1 size=1
    unmap m1
  thread
    m2 = map b1 offset=1 size=1
end
