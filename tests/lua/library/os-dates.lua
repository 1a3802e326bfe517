print(os.date("!%c", 0)) --> Thu Jan  1 00:00:00 1970
print(os.date("!%A %B %e %j %I%p %D %T %z", 951827696))
--> Tuesday February 29 060 12PM 02/29/00 12:34:56 +0000
print(os.date("!%G-W%V-%u %U %W", 1609459200), os.date("!%G-W%V-%u %U %W", 1735516800))
--> 2020-W53-5 00 00	2025-W01-1 52 53
print(os.date("!%F %EY %Od %%", -2203891200)) --> 1900-03-01 1900 01 %
print(pcall(os.date, "%Ez"))
--> false	bad argument #1 to 'os.date' (invalid conversion specifier '%Ez')
print(pcall(os.date, "%Y", 1 << 60))
--> false	date result cannot be represented in this installation
local date = { year = 2023, month = 14, day = 30, hour = -1 }
print(os.time(date), date.year, date.month, date.day, date.hour, date.yday, date.wday, date.isdst)
--> 1709247600	2024	2	29	23	60	5	false
print(os.time(os.date("*t", 1 << 40)) == 1 << 40) --> true
print(pcall(os.time, { year = 2000, month = 1 })) --> false	field 'day' missing in date table
print(pcall(os.time, { year = 2000, month = 1.5, day = 1 }))
--> false	field 'month' is not an integer
print(pcall(os.time, { year = 1 << 32, month = 1, day = 1 }))
--> false	field 'year' is out-of-bound
print(os.difftime(10, 4), os.setlocale(), os.setlocale("no such"), os.getenv("NO_SUCH_NAME"))
--> 6.0	C	nil	nil
