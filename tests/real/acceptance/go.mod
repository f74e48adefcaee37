module acceptance

go 1.19
