module kronoscope/model/internal/kernel/gen

go 1.26.0
