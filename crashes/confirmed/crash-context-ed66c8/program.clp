clfuzz 1
repeat 40000
  d1 = partition
  x1 = context partition=d1
  b1 = buffer size=1
  read b1
end
