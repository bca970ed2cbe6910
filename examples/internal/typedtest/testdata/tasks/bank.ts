// Opens two accounts, pays from one to the other three times, and reads the statement.

import assert from "node:assert/strict";
import { AccountClient, AccountsClient, InsufficientFundsError, connect } from "./bankapi/index.js";

const client = connect(process.argv[2]!);
const accounts = new AccountsClient(await client.observe("/accounts"));
const payer = await accounts.createAccount({ owner: "Payer", balance_cents: "1000" });
const payee = await accounts.createAccount({ owner: "Payee" });
const observe = async (id: string) => new AccountClient(await client.observe(`/accounts/${id}`));

const [paying, unaware] = [await observe(payer.id), await observe(payee.id)];
for (const cents of ["100", "200", "300"]) await paying.transfer({ to_account_id: payee.id, cents });
await assert.rejects(paying.transfer({ to_account_id: payee.id, cents: "401" }), InsufficientFundsError);
await assert.rejects(unaware.transfer({ to_account_id: payer.id, cents: "1" }), { code: "validator_mismatch" });

const statement: string[] = [];
for await (const payment of (await observe(payee.id)).listPaymentsItems({ page_size: 2 })) statement.push(payment.cents);
assert.deepEqual(statement, ["100", "200", "300"]);
assert.equal((await paying.get()).balance_cents, "400");
console.log("finished");
