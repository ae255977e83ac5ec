clfuzz 1
repeat 200 leaks=yes
  d1 = partition
end
