// Well-mixed bits from any bits.
uint hash(uint v) {
    v = (v ^ (v >> 16)) * 0x7FEB352Du;
    v = (v ^ (v >> 15)) * 0x846CA68Bu;
    return v ^ (v >> 16);
}

// The low `count` bits as a number in [0, 1).
float fraction(uint bits, int count) {
    return float(int(bits) & ((1 << count) - 1)) / float(1 << count);
}
