clfuzz 1
p1 = program add via=retry
