; Decays: slow, fast, looping, slow again in the five-step sequence, and cut off by the length counter.

.include "script.inc"

    start PULSE_1, $8F, $08, 253, 1
    wait 75
    start PULSE_1, $85, $08, 253, 1
    wait 30
    start PULSE_1, $A7, $08, 253, 1
    wait 60
    write SEQUENCE, $C0
    start PULSE_1, $8F, $08, 253, 1
    wait 90
    write SEQUENCE, $40
    start PULSE_1, $8F, $08, 253, 4     ; 40 half frames
    wait 0
