; The 93-step noise, which has a pitch, at five periods.

.include "script.inc"

    .repeat 5, step
        start NOISE, $3F, 0, $80 | 4 + step
        wait 30
    .endrepeat
    write NOISE, $30
    wait 0
