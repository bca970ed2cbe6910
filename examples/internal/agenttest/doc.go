// Package agenttest measures what an AI agent spends on the todo service through
// the MCP bridge, and tries the bridge on other libraries' types. It has only tests.
package agenttest
