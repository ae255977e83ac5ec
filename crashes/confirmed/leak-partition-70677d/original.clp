clfuzz 1
repeat 200 leaks=yes
  d25 = partition units=1,1
end
