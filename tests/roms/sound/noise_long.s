; The 32,767-step noise at five periods, then at a lower volume.

.include "script.inc"

    .repeat 5, step
        start NOISE, $3F, 0, 5 + 2 * step
        wait 30
    .endrepeat
    start NOISE, $35, 0, 9
    wait 30
    write NOISE, $30
    wait 0
