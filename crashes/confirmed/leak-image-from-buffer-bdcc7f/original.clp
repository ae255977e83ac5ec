clfuzz 1
repeat 200 leaks=yes
  b192 = buffer size=17000 data=57
  write b192 size=1 data=246 edge=yes
  write b192 offset=16999 size=1 data=26
  write b192 size=1
  b194 = buffer size=1 data=1
  copy b192 b194 size=1
  w195 = usm size=2043 kind=shared
  usm_write w195 data=231
  usm_migrate w195 size=1025
  usm_copy w195 w195 source_offset=1021 size=1021
  i196 = image size=255,17 type=IMAGE1D_ARRAY order=BGRA channel=SNORM_INT8 flags=COPY_HOST_PTR data=144 row_pitch=1024 slice_pitch=1024 modern=yes
  read_image i196 origin=250,1 region=4,16 event=e197 blocking=no
  usm_write w195 offset=27 size=971 data=24
  read_image i196 region=64,17 row_pitch=272 slice_pitch=272
  usm_write w195 size=1
  write_image i196 origin=63 region=65,7 row_pitch=260 slice_pitch=260 data=103
  image_from_buffer i196 b192 origin=2 region=1
  w198 = usm size=256
  usm_write w198 data=131
  usm_copy w198 w198 source_offset=64 target_offset=144 size=80
  read b192 event=e199
  read b194
  usm_read w195 event=e200
  read_image i196
  usm_read w198
end
