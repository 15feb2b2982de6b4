; The end of every test ROM.

.ifndef nmi
    nmi = ignore
.endif
.ifndef irq
    irq = ignore
.endif

.segment "VECTORS"
    .addr nmi, reset, irq
