local function none() end
local function three() return 1, 2, 3 end
print(three(), three()) --> 1	1	2	3
print((three())) --> 1
print(select("#", none()), select("#", (none())), select("#", none(), none())) --> 0	1	1
print(#{ three(), three() }, #{ three(), (three()) }, #{ three(), x = 1 }) --> 4	2	1
print(three() + 10, nil or three()) --> 11	1
print(select("#", table.unpack({}, 1, 5000))) --> 5000
