package config

var Fields = fields
