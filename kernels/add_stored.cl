global volatile uint stored[4] = {0x01020304, 0x11121314, 0x21222324, 0x31323334};

kernel void add_stored(global uint *a) {
    a[get_global_id(0)] += stored[get_global_id(0) % 4];
}
