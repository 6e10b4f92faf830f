# Stata and SPSS files that haven wrote keep their types, labels, dates and missing values.
for (d in list(haven::read_dta("survey.dta"), haven::read_sav("survey.sav"))) {
  print(class(d)); print(as.vector(d$score)); print(attr(d$score, "label")); print(as.vector(d$name))
  print(format(d$day)); print(format(d$at)); print(d$sex)
  print(haven::as_factor(d$part)); print(levels(haven::as_factor(d)$sex)); print(d$sex[1:2] == 1)
}
