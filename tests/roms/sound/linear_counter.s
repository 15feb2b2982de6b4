; The triangle, ended by its linear counter, held by the control flag, and ended by its length counter.

.include "script.inc"

    start TRIANGLE, 120, 0, 126, 1      ; 30 frames
    wait 45
    start TRIANGLE, 60, 0, 63, 1        ; 15 frames
    wait 30
    start TRIANGLE, $80 | 20, 0, 253, 1
    wait 45
    write TRIANGLE, 60                  ; let go: 15 frames more
    wait 30
    start TRIANGLE, 127, 0, 126, 2      ; 20 half frames
    wait 0
