clfuzz 1
setting "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=3"
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
setting "CL_CONFIG_CPU_VECTORIZER_MODE=4"
generated = kernel recipe="value packed aligned(16) struct{double,char[4],int}: loop 0; private char[27]; call 0; lend 0; share 0; change 0"
b1 = buffer size=7 data=190
b2 = buffer size=3648 data=106
set_args generated b2,data:7
launch generated size=8 local=8
read b1
read b2 flush=yes
