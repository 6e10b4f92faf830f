"""What benchmarks/families.py times: R code by family, one operation a line.

An operation that calls an R function for each element, or loops, runs over `few`, a tenth of
the elements, and one that does much more for each over `fewer`, a hundredth.
"""

# Each input is made when an operation first needs it.
INPUTS = {
    "few": "seq_len(n / 10)",
    "fewer": "seq_len(n / 100)",
    "x": "rnorm(n)",
    "y": "rnorm(n)",
    "p": "runif(n)",
    "gaps": "replace(x, seq(1, n, 10), NA)",
    "k": "sample(100, n, TRUE)",
    "id": "sample(n)",
    "flag": "x > 0",
    "g": 'paste0("group", 1:50)[sample(50, n, TRUE)]',
    "words": 'paste0("item ", id, "_a")',
    "digits": "as.character(id)",
    "money": 'sprintf("$%.4f", x)',
    "f": "factor(g)",
    "sex": 'factor(c("f", "m"))[sample(2, n, TRUE)]',
    "m": "matrix(x, ncol = 10)",
    "day": 'as.Date("2000-01-01") + sample(5000, n, TRUE)',
    "iso": "format(day)",
    "d": "data.frame(id, x, y, k, g, f)",
    "many": "sample(n / 10, n, TRUE)",
    "some": "sample(1000, n, TRUE)",
    "panel": "data.frame(some, many, x, y, k, f, day)",
    "wide": "as.data.frame(matrix(x, ncol = 100))",
    "items": "as.list(x[few])",
    "moment": 'as.POSIXct("2020-01-01", tz = "UTC") + id * 37',
    "stamps": "format(moment[few])",
    "lookup": "data.frame(k = 1:100, rate = runif(100))",
    "csv": "{ path <- tempfile(); write.csv(d[few, ], path, row.names = FALSE); path }",
    "notes": """{
        path <- tempfile()
        write.csv(data.frame(x, note = "two\\nlines")[few, ], path, row.names = FALSE)
        path
    }""",
    "commented": """{
        path <- tempfile()
        writeLines(c("# a comment", paste(few, k[few], g[few], "# why")), path)
        path
    }""",
}

FAMILIES = {
    "arithmetic": """
        2 * x + y
        x^2
        x^3
        k + 1L
        k %% 7
        x %/% 2
    """,
    "logic": """
        x > 0 & y < 1
        g == "group7"
        f == "group7"
        words != g
        is.na(gaps)
        any(x > 10)
        all(p > 0)
        which(flag)
        ifelse(flag, x, 0)
        ifelse(flag, "yes", "no")
    """,
    "indexing": """
        x[id]
        x[flag]
        x[-1]
        g[id]
        head(x, -1)
        z <- x; z[flag] <- 0
        c(x, y)
        rev(x)
        setNames(x, words)[words]
        unlist(items)
        m[, 2]
        m[m[, 1] > 0, ]
    """,
    "loops": """
        z <- numeric(n); for (i in few) z[i] <- x[i] * 2
        z <- c(); for (i in few) z[i] <- i
        z <- c(); for (i in fewer) z <- c(z, i)
        z <- list(); for (i in few) z[[length(z) + 1]] <- i
        z <- m; for (i in few) z[i, 2] <- i
        z <- m; for (i in fewer) z[i, ] <- 1:10
        z <- list(a = x); for (i in fewer) z$a[i] <- 0
        z <- d[fewer, ]; for (i in fewer) z$x[i] <- 0
        z <- d[fewer, ]; for (i in fewer) z[i, "x"] <- 0
        z <- NULL; for (i in seq_len(sqrt(n))) z <- rbind(z, c(i, 2))
        z <- NULL; for (i in seq_len(sqrt(n))) z <- rbind(z, data.frame(i, b = 2))
    """,
    "math": """
        log(p)
        sqrt(p)
        abs(x)
        round(x, 2)
        signif(x, 3)
        cumsum(x)
        cummean(x)
        diff(x)
        pmax(x, 0)
    """,
    "summaries": """
        sum(x)
        sum(flag)
        mean(x)
        mean(gaps, na.rm = TRUE)
        sd(x)
        max(x)
        max(words)
        range(x)
        which.max(x)
        median(x)
        quantile(x, c(0.025, 0.975))
        summary(x)
        cor(x, y)
        weighted.mean(x, p)
    """,
    "sequences": """
        seq(0, 1, length.out = n)
        seq(1, n, by = 2)
        rep(0, n)
        rep(c("a", "b"), each = n / 2)
        numeric(n)
        character(n)
    """,
    "sorting": """
        sort(x)
        order(x)
        order(k)
        order(k, -x)
        order(f)
        sort(g)
        rank(x)
    """,
    "matching": """
        match(id, rev(id))
        match(x, y)
        k %in% c(1, 5)
        g %in% c("group1", "group2")
        unique(k)
        unique(g)
        unique(x)
        unique(words)
        n_distinct(words)
        duplicated(id)
        setdiff(id, k)
        intersect(words, g)
    """,
    "text": """
        nchar(words)
        toupper(words)
        substr(words, 2, 6)
        trimws(words)
        grepl("7_", words)
        grepl("^group[12]$", g)
        sub("item", "", words)
        grepl("7_", words, fixed = TRUE)
        regmatches(words, regexpr("[0-9]+", words))
        gsub("[^0-9]", "", words)
        strsplit(words[few], " ")
        strsplit(words[few], "")
        startsWith(words, "item 1")
        endsWith(words, "1_a")
        abbreviate(words[few], 6)
        stringr::str_extract_all(words[few], "[0-9]+")
        as.numeric(digits)
        strtoi(digits, 10)
        readr::parse_number(money)
    """,
    "formatting": """
        paste(g, k)
        paste(g, collapse = ",")
        paste(x[few])
        nchar(as.character(x[few]))
        sprintf("%.2f", x)
        sprintf("%s: %d", g, k)
        format(x[few], digits = 3)
        formatC(x, format = "f", digits = 2)
    """,
    "factors": """
        factor(g)
        factor(k)
        as.character(f)
        cut(x, c(-Inf, -1, 0, 1, Inf))
        droplevels(f)
        interaction(f, sex)
    """,
    "tables": """
        table(g)
        table(f, sex)
        xtabs(~ f + k, d)
        tapply(x, f, mean)
        split(x, f)
        ave(x, f)
        tapply(x, many, mean)
    """,
    "matrices": """
        matrix(x, ncol = 10)
        t(m)
        row(m)
        t(m) %*% m
        cbind(1, x, y)
        rowMeans(m)
        colSums(m)
        scale(m)
        outer(x[few], 1:10)
    """,
    "apply": """
        sapply(few, function(i) i * 2)
        lapply(x[few], abs)
        vapply(x[few], function(v) v > 0, TRUE)
        mapply(function(a, b) a + b, x[few], y[few])
        Reduce(`+`, x[few], accumulate = TRUE)
        apply(m, 1, sum)
        apply(m, 2, sd)
        replicate(n / 100, mean(sample(10, replace = TRUE)))
    """,
    "dates": """
        as.Date(iso)
        format(day, "%Y-%m")
        diff(day)
        as.Date(moment)
        format(moment[few])
        lubridate::ymd_hms(stamps)
        months(day[few])
    """,
    "distributions": """
        dnorm(x)
        pnorm(x)
        qnorm(p)
        pt(x, 10)
        qt(p[few], 10)
        pchisq(p, 3)
        dbinom(k, 100, 0.5)
        dbinom(3, 10, 0.5)
        qt(0.975, 10)
        pt(x, 10, 1)
        dt(x, 10, 1)
        qt(p[fewer], 10, 1)
        pchisq(10 * p[few], 3, 2)
        dchisq(10 * p, 3, 2)
        qchisq(p[fewer], 3, 2)
        pf(5 * p, 3, 20, 2)
        qf(p[fewer], 3, 20, 2)
        pbeta(p, 2, 3, 2)
        dbeta(p, 2, 3, 2)
    """,
    "random": """
        runif(n)
        rnorm(n)
        rexp(n)
        rt(n, 5)
        rchisq(n, 5)
        rpois(n, 4)
        rpois(n, 40)
        rpois(n, exp(x))
        rpois(n, exp(4 + p))
        rnbinom(n, 2, mu = 5)
        rnbinom(n, 2, mu = exp(x))
        rbinom(n, 200 + k, 0.2 + p / 2)
        rgamma(n, 1 + 5 * p)
        rbeta(n, 1 + p, 2)
        rt(n, k)
        rchisq(n, 3, 2)
        rmultinom(n, 10, c(0.2, 0.3, 0.5))
        rmultinom(n / 10, 200, c(0.2, 0.3, 0.5))
        sample(n, 100, prob = p)
        rbinom(n, 1, p)
        sample(x)
        sample(x, replace = TRUE)
        sample(3, n, TRUE, c(0.2, 0.3, 0.5))
    """,
    "frames": """
        data.frame(x, y, g)
        d[d$x > 0, ]
        d[order(d$x), ]
        d[sample(n, n / 10, TRUE), ]
        subset(d, k > 50, c(x, y))
        transform(d, z = x + y)
        na.omit(data.frame(gaps, y))
        rbind(d, d)
        merge(d[few, ], lookup)
        aggregate(x ~ g, d, mean)
        split(d, d$f)
        unique(d[few, c("k", "g")])
        summary(d)
        summary(wide)
    """,
    "dplyr": """
        filter(d, x > 0, k < 50)
        mutate(d, z = x + y)
        arrange(d, k, desc(x))
        summarise(group_by(d, g), mean(x), n())
        mutate(group_by(d, f), z = x - mean(x))
        count(d, g)
        distinct(d, k, g)
        left_join(d, lookup, by = "k")
        case_when(x > 1 ~ "high", x < -1 ~ "low", TRUE ~ "mid")
        bind_rows(d, d)
        summarise(group_by(d[few, ], many[few]), mean(x[k > 50]))
        summarise(group_by(panel, many), across(c(x, y), mean))
        summarise(group_by(panel, many), any(x > 0), sum(k %in% c(1, 5)), mean(f == "group7"))
        summarise(group_by(panel, some), n_distinct(k), x[1], max(day))
        summarise(group_by(panel, some), weighted.mean(x, k))
        summarise(group_by(panel, some), f[which.max(x)])
        mutate(group_by(panel, many), z = cumsum(x))
        mutate(group_by(panel, some), z = cummax(x))
        mutate(group_by(panel, some), z = min_rank(x))
        mutate(group_by(panel, some), z = if_else(x > mean(x), "high", "low"))
        tidyr::nest(panel, .by = many)
        tidyr::pivot_longer(wide, everything())
    """,
    "tests": """
        t.test(x, y)
        t.test(x ~ sex)
        cor.test(x, y)
        wilcox.test(x[few], y[few])
        chisq.test(sex, flag)
        ks.test(x, "pnorm")
    """,
    "files": """
        read.csv(csv)
        read.csv(notes)
        read.table(commented)
        readLines(csv)
        write.csv(d[few, ], tempfile())
        saveRDS(d[few, ], tempfile())
    """,
}
