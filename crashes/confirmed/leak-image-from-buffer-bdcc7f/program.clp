clfuzz 1
repeat 200 leaks=yes
  w1 = usm size=1 kind=shared
  usm_migrate w1 size=1
end
