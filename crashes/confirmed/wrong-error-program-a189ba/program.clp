clfuzz 1
p1 = program add via=link link_options="-cl-denorms-are-zero"
