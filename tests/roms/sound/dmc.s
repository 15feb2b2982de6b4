; A triangle wave of 32 bits as a sample at four rates, then a short one that ends by itself; then
; the triangle channel beside a low and a high DMC level, which softens it.

.include "script.inc"

    write DMC + 1, 48
    write DMC + 2, <((sample - $C000) / 64)
    write DMC + 3, 255
    .repeat 4, step
        write DMC, $40 | 15 - 4 * step
        write ENABLE, $1F
        wait 30
    .endrepeat
    write ENABLE, $0F
    wait 15
    write DMC + 3, 64                   ; 1,025 bytes: 15 frames
    write DMC, 15
    write ENABLE, $1F
    wait 30
    write DMC + 1, 0
    start TRIANGLE, $FF, 0, 126
    wait 30
    write DMC + 1, 127
    wait 30
    write TRIANGLE, $80
    wait 0

.segment "SAMPLES"
sample:
    .repeat 1021
        .byte $FF, $FF, $00, $00
    .endrepeat
