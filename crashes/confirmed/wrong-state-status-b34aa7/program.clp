clfuzz 1
repeat 5000
  b1 = buffer size=1
  complete_write b1 size=1 event=e1
  status e1
end
