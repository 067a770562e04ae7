package redis

import (
	"github.com/purehegel/purehegel/hegel/gen"
)

type argument = gen.Generator[string]

func oneOf(words ...string) argument { return gen.SampledFrom(words) }

// Few keys and members, so that commands meet each other's data and each other's types.
var (
	keys    = []string{"a", "b"}
	key     = oneOf(keys...)
	member  = oneOf("x", "y", "z")
	value   = oneOf("x", "1", "", "-1", "hello", "01", "+1", "1.5", "9223372036854775807")
	integer = oneOf("0", "1", "-1", "2", "-2", "5", "-5")
	step    = oneOf("1", "-1", "0", "9223372036854775807", "-9223372036854775808")
	score   = oneOf("0", "1", "-1", "2.5", "inf", "-inf")
	bound   = oneOf("0", "1", "(0", "(1", "-inf", "+inf")
	side    = oneOf("LEFT", "RIGHT")
	// Real time must not matter, so a key expires either at once or long after the test.
	seconds = oneOf("100000", "200000", "0", "-1")
)

// commands has each command's arguments. A name may go on with a variant, after a space.
var commands = map[string]map[string][]argument{
	"strings": {
		"SET": {key, value}, "SET if": {key, value, oneOf("NX", "XX", "GET", "KEEPTTL")}, "SETNX": {key, value},
		"GET": {key}, "GETSET": {key, value}, "GETDEL": {key}, "MGET": {key, key}, "MSETNX": {key, value, key, value},
		"APPEND": {key, value}, "STRLEN": {key}, "GETRANGE": {key, integer, integer}, "SETRANGE": {key, integer, value},
		"INCR": {key}, "DECR": {key}, "INCRBY": {key, step}, "DECRBY": {key, step},
	},
	"lists": {
		"LPUSH": {key, member}, "RPUSH": {key, member, member}, "LPUSHX": {key, member}, "LLEN": {key},
		"LPOP": {key}, "RPOP count": {key, integer}, "LINDEX": {key, integer}, "LRANGE": {key, integer, integer},
		"LSET": {key, integer, member}, "LREM": {key, integer, member}, "LTRIM": {key, integer, integer},
		"LINSERT": {key, oneOf("BEFORE", "AFTER"), member, member}, "LPOS": {key, member},
		"RPOPLPUSH": {key, key}, "LMOVE": {key, key, side, side},
	},
	"hashes": {
		"HSET": {key, member, value}, "HSETNX": {key, member, value}, "HGET": {key, member}, "HMGET": {key, member, member},
		"HDEL": {key, member, member}, "HEXISTS": {key, member}, "HLEN": {key}, "HSTRLEN": {key, member},
		"HKEYS": {key}, "HVALS": {key}, "HINCRBY": {key, member, step},
	},
	"sets": {
		"SADD": {key, member, member}, "SREM": {key, member}, "SISMEMBER": {key, member}, "SCARD": {key},
		"SMOVE": {key, key, member}, "SINTER": {key, key}, "SUNION": {key, key}, "SDIFF": {key, key},
		"SINTERSTORE": {key, key, key}, "SUNIONSTORE": {key, key, key}, "SDIFFSTORE": {key, key, key},
	},
	"sorted sets": {
		"ZADD": {key, score, member}, "ZADD if": {key, oneOf("NX", "XX", "GT", "LT", "CH"), score, member},
		"ZINCRBY": {key, score, member}, "ZREM": {key, member}, "ZSCORE": {key, member}, "ZCARD": {key},
		"ZRANK": {key, member}, "ZCOUNT": {key, bound, bound}, "ZRANGE": {key, integer, integer},
		"ZREVRANGE": {key, integer, integer}, "ZRANGEBYSCORE": {key, bound, bound}, "ZPOPMIN": {key}, "ZPOPMAX count": {key, integer},
		"ZREMRANGEBYRANK": {key, integer, integer}, "ZREMRANGEBYSCORE": {key, bound, bound},
	},
	"expiry": {
		"EXPIRE": {key, seconds}, "EXPIRE if": {key, seconds, oneOf("NX", "XX")}, "PERSIST": {key},
		"SETEX": {key, seconds, value}, "GETEX": {key, oneOf("EX"), seconds},
		"DEL": {key}, "EXISTS": {key, key}, "RENAME": {key, key}, "RENAMENX": {key, key}, "COPY": {key, key},
	},
}

// unordered names the commands that reply in no set order.
var unordered = []string{"HKEYS", "HVALS", "SMEMBERS", "SINTER", "SUNION", "SDIFF"}
